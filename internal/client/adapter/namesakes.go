package adapter

import "strconv"

// namesakes numbers the tests of a file that have one name, so that a rule for one covers no other.
// A runner may run one test several times, as Jest's projects do, and that is known by its id.
type namesakes struct {
	owners  map[nameInFile]string
	highest map[nameInFile]int
	numbers map[testInFile]int
}

type nameInFile struct{ file, name string }

type testInFile struct {
	nameInFile
	id string
}

func newNamesakes() namesakes {
	return namesakes{owners: map[nameInFile]string{}, highest: map[nameInFile]int{}, numbers: map[testInFile]int{}}
}

// number returns 1 for the first test of a name. Later ones skip a number that would give them another test's name.
func (n namesakes) number(file, name, id string) int {
	plain := nameInFile{file, name}
	own := testInFile{plain, id}
	number := max(n.numbers[own], 1)
	for !n.claim(nameInFile{file, numbered(name, number)}, id) {
		number = max(number, n.highest[plain]) + 1
		n.numbers[own], n.highest[plain] = number, number
	}
	return number
}

func (n namesakes) claim(name nameInFile, id string) bool {
	owner, taken := n.owners[name]
	if !taken {
		n.owners[name] = id
	}
	return !taken || owner == id
}

func numbered(name string, number int) string {
	if number <= 1 || name == "" {
		return name
	}
	return name + " #" + strconv.Itoa(number)
}
