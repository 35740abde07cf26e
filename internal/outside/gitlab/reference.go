package gitlab

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"net/url"
	"regexp"
	"strings"

	"flakeward/internal/server/delivery"
)

const projectPattern = `(\w[\w.-]*(?:/\.?\w[\w.-]*)+)`

var (
	issueKey  = regexp.MustCompile(`^(?:` + projectPattern + `#|#)?(\d{1,9})$`)
	issuePath = regexp.MustCompile(`^/` + projectPattern + `(/-)?/(?:issues(?:/incident)?|work_items)/(\d{1,9})(?:/.*)?$`)
)

// TicketID reads 12, #12, group/project#12, or the address of an issue or work item.
func (c *Client) TicketID(account delivery.Account, reference string) (id string, ok bool) {
	address, err := url.Parse(reference)
	site, siteErr := url.Parse(account.URL)
	if err == nil && siteErr == nil && address.Host != "" {
		reference = keyIn(address, site)
	}
	match := issueKey.FindStringSubmatch(reference)
	if match == nil {
		return "", false
	}
	return cmp.Or(match[1], account.Target) + "#" + match[2], true
}

func keyIn(address, site *url.URL) string {
	if match := issuePath.FindStringSubmatch("/" + strings.TrimPrefix(strings.TrimPrefix(address.Path, site.Path+"/"), "/")); match != nil {
		// Without the dash it is an old address of this site, or one of GitHub's.
		if match[2] == "" && !strings.EqualFold(address.Host, site.Host) {
			return ""
		}
		return match[1] + "#" + match[3]
	}
	// A list or a board opens an issue in a panel, and names it in the query.
	var shown struct {
		IID  json.Number
		Path string `json:"full_path"`
	}
	encoded, err := base64.StdEncoding.DecodeString(strings.ReplaceAll(address.Query().Get("show"), " ", "+"))
	if err != nil || json.Unmarshal(encoded, &shown) != nil || shown.Path == "" {
		return ""
	}
	return shown.Path + "#" + shown.IID.String()
}
