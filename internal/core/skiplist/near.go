package skiplist

import (
	"cmp"
	"iter"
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
	// alikeTitles is the same for the titles alone, without which all tests of a long path would be alike.
	alikeTitles = 0.6
)

// neighbour is a known name, with its pairs of letters once they have been needed.
type neighbour struct {
	name         string
	whole, title pairs
}

// suggest gives each match the name that is most like its unseen one, if any is.
func suggest(unseen []*Match, names []string) {
	if len(unseen) == 0 {
		return
	}
	byStem := map[string][]*neighbour{}
	for _, match := range unseen {
		for stem := range stems(match.Unseen) {
			byStem[stem] = nil
		}
	}
	for _, name := range names {
		n := &neighbour{name: name}
		for stem := range stems(name) {
			if others, wanted := byStem[stem]; wanted && len(others) < mostNeighbours && (others == nil || others[len(others)-1] != n) {
				byStem[stem] = append(others, n)
			}
		}
	}
	for _, match := range unseen {
		match.Near = nearest(match.Unseen, byStem)
	}
}

// stems gives a name's words, and the beginnings of the longer ones.
func stems(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for word := range strings.FieldsFuncSeq(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
			if !yield(word) || (len(word) > 3 && !yield(word[:3])) {
				return
			}
		}
	}
}

func nearest(name string, byStem map[string][]*neighbour) (best string) {
	shared := slices.DeleteFunc(slices.Compact(slices.Sorted(stems(name))), func(stem string) bool { return len(byStem[stem]) == 0 })
	slices.SortStableFunc(shared, func(a, b string) int { return cmp.Compare(len(byStem[a]), len(byStem[b])) })
	whole, title, least, isTitle := pairsOf(name), pairsOf(verdict.Title(name)), alike, !hasParts(name)
	for _, stem := range shared[:min(len(shared), rarestWords)] {
		for _, n := range byStem[stem] {
			if n.whole == nil {
				n.whole, n.title = pairsOf(n.name), pairsOf(verdict.Title(n.name))
			}
			share := likeness(title, n.title)
			if !isTitle && share > alikeTitles {
				share = likeness(whole, n.whole)
			}
			if share > least {
				best, least = n.name, share
			}
		}
	}
	return best
}

// pairs holds a name's distinct pairs of bytes, in order of their value.
type pairs []uint16

func pairsOf(name string) pairs {
	name = " " + strings.ToLower(name) + " "
	all := make(pairs, len(name)-1)
	for i := range all {
		all[i] = uint16(name[i])<<8 | uint16(name[i+1])
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// likeness is the Dice coefficient of the two.
func likeness(a, b pairs) float64 {
	shared := 0
	for i, j := 0, 0; i < len(a) && j < len(b); {
		switch {
		case a[i] < b[j]:
			i++
		case a[i] > b[j]:
			j++
		default:
			shared, i, j = shared+1, i+1, j+1
		}
	}
	return 2 * float64(shared) / float64(len(a)+len(b))
}
