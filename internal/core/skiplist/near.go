package skiplist

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"flakeward/internal/core/verdict"
)

const (
	// A name is compared with at most mostNeighbours names for each of its rarestWords, whatever the project's size.
	mostNeighbours = 100
	rarestWords    = 4
	// alike is the least share of pairs of letters that a slip has in common with its name.
	alike = 0.75
)

// neighbours holds known names by the beginnings of their words.
type neighbours map[string][]string

func stems(name string) []string {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	for _, word := range words {
		if len(word) > 3 {
			words = append(words, word[:3])
		}
	}
	slices.Sort(words)
	return slices.Compact(words)
}

func (n neighbours) want(name string) {
	for _, stem := range stems(name) {
		n[stem] = nil
	}
}

func (n neighbours) offer(name string) {
	for _, stem := range stems(name) {
		if names, wanted := n[stem]; wanted && len(names) < mostNeighbours {
			n[stem] = append(names, name)
		}
	}
}

// nearest returns the known name that is most like the name, or "". It passes over those that the list has anyway.
func (n neighbours) nearest(name string, listed map[string]bool) (best string) {
	shared := slices.DeleteFunc(stems(name), func(stem string) bool { return len(n[stem]) == 0 })
	slices.SortStableFunc(shared, func(a, b string) int { return cmp.Compare(len(n[a]), len(n[b])) })
	wanted, least, isTitle := pairs(name), alike, !hasParts(name)
	for _, stem := range shared[:min(len(shared), rarestWords)] {
		for _, known := range n[stem] {
			compared := known
			if isTitle {
				compared = verdict.Title(known)
			}
			if share := likeness(wanted, pairs(compared)); share > least && !listed[known] {
				best, least = known, share
			}
		}
	}
	return best
}

// pairs returns a name's distinct pairs of bytes, in order of their value.
func pairs(name string) []uint16 {
	name = " " + strings.ToLower(name) + " "
	all := make([]uint16, len(name)-1)
	for i := range all {
		all[i] = uint16(name[i])<<8 | uint16(name[i+1])
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// likeness is the Dice coefficient of two sorted sets.
func likeness(a, b []uint16) float64 {
	shared := 0
	for _, pair := range a {
		if _, found := slices.BinarySearch(b, pair); found {
			shared++
		}
	}
	return 2 * float64(shared) / float64(len(a)+len(b))
}
