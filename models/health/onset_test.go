package health_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"flakeward/internal/core/wire"
	"flakeward/internal/test/kit"
)

func TestAnUnhealthyTestNamesItsLastGoodAndFirstBadCommit(t *testing.T) {
	t.Parallel()
	s := kit.Start(t)
	commit := func(n int) string { return strings.Repeat(fmt.Sprint(n), 40) }
	for _, c := range []struct {
		letters, repository, build, gitLab string
		good, bad, link                    any
	}{
		{letters: "PPP"},
		{letters: "FF", repository: "acme/shop", bad: commit(1)},
		{letters: "PPFF", good: commit(2), bad: commit(3)},
		{letters: "PRPFFFP", repository: "acme/shop", good: commit(3), bad: commit(4), link: "https://github.com/acme/shop/compare/" + commit(3) + "..." + commit(4)},
		{
			letters: "PPRPRP", build: "https://git.example/a/b/c/-/pipelines/5", good: commit(2), bad: commit(3),
			link: "https://git.example/a/b/c/-/compare/" + commit(2) + "..." + commit(3),
		},
		{
			letters: "PF", repository: "acme/shop", build: "https://ghe.example/a/b/actions/runs/5", good: commit(1), bad: commit(2),
			link: "https://ghe.example/a/b/compare/" + commit(1) + "..." + commit(2),
		},
		{
			letters: "PF", repository: "acme/shop", gitLab: "https://code.example/a/b/c", good: commit(1), bad: commit(2),
			link: "https://code.example/a/b/c/-/compare/" + commit(1) + "..." + commit(2),
		},
	} {
		p := s.AddProject()
		if c.gitLab != "" {
			// Turned off, it is never called.
			p.Owner.Must(http.MethodPut, p.API+"/integrations/gitlab", kit.JSON{"repository": c.gitLab, "secret": "t", "enabled": false})
		}
		p.Owner.Must(http.MethodPatch, p.API, kit.JSON{"repository": c.repository})
		for i, letter := range c.letters {
			p.Play("tax", string(letter), kit.OnCommit(commit(i+1)), func(r *wire.Run) { r.BuildURL = c.build })
		}
		p.Play("tax", "P", kit.OnBranch("topic"))
		address := fmt.Sprint("/tests/", p.Test("tax").ID)
		got := p.Owner.Must(http.MethodGet, p.API+address+"/health", nil).JSON()
		assert.Equal(t, []any{c.good, c.bad, c.link}, []any{got["last_good_commit"], got["first_bad_commit"], got["compare_url"]}, c.letters)
		if c.link != nil {
			assert.Equal(t, c.link, p.Owner.Browser().Get(p.Page+address).Find("a[href*=compare]").AttrOr("href", ""))
		}
	}
}
