package skiplist

import (
	"cmp"
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

var (
	sequenceStart = regexp.MustCompile(`^(?:-(?:\s|$)|\[\s*(?:\{|\]?$))`)
	captainsKey   = regexp.MustCompile(`(?i)^\s*(?:\[\s*\]\s*$|(?:-\s+|\[\s*)?(?:\{\s*)?["']?(?:description|file|id|package|project|assembly|browserName|strict)["']?\s*:(?:\s|$|"))`)
	yamlError     = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)
)

// isCaptains reports whether the lines are a YAML sequence with one of the keys by which Captain knows a test.
func isCaptains(lines []string) bool {
	for _, line := range lines {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' && line != "---" {
			return sequenceStart.MatchString(line) && slices.ContainsFunc(lines, captainsKey.MatchString)
		}
	}
	return false
}

func (l *List) readCaptains(text string) {
	decoder := yaml.NewDecoder(strings.NewReader(text))
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return
		} else if err != nil {
			line := 0
			if found := yamlError.FindStringSubmatch(err.Error()); found != nil {
				line, _ = strconv.Atoi(found[1])
			}
			l.refuse(line, "This looks like Captain's quarantines.yaml, but is not valid YAML: %s.", yamlError.ReplaceAllString(err.Error(), ""))
			return
		}
		for _, root := range document.Content {
			for _, item := range root.Content {
				l.readCaptainsEntry(item)
			}
		}
	}
}

func (l *List) readCaptainsEntry(item *yaml.Node) {
	entry, id := Entry{Line: item.Line, Whole: true}, ""
	if item = cmp.Or(item.Alias, item); item.Kind != yaml.MappingNode {
		l.refuse(entry.Line, "This entry needs keys, such as description and file.")
		return
	}
	for pair := range slices.Chunk(item.Content, 2) {
		key, node := headingKey(pair[0].Value), cmp.Or(pair[1].Alias, pair[1])
		switch value, meaning := strings.TrimSpace(node.Value), columnOf(key); {
		case node.Kind != yaml.ScalarNode:
			l.refuse(pair[0].Line, "The value of %s must be one text. Put it in quotes.", quote(pair[0].Value))
			return
		case key == "description":
			entry.Name = value
		case key == "id":
			id = value
		case key == "project", key == "browsername":
			entry.Variant = value
		case key == "strict", key == "assembly":
			// strict only says what Captain does with a result that lacks a key, and a .NET description begins with its namespace.
		case meaning > unusedColumn:
			entry.set(meaning, value)
		default:
			l.refuse(pair[0].Line, "The key %s is unknown. A test is named by description, with its file or package.", quote(pair[0].Value))
		}
	}
	if entry.Name = cmp.Or(entry.Name, id); entry.Name == "" {
		l.refuse(entry.Line, "This entry has no description. A quarantine is for one test, so list each test of a file.")
		return
	}
	l.Entries = append(l.Entries, entry)
}
