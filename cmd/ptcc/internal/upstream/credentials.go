package upstream

import (
	"encoding/base64"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// credentials collects the values in a configuration that must never be shown. To hide every
// value would corrupt results, since "1" or "production" stand in ordinary data too.
type credentials []string

// The fewest bytes of a value that is named as a credential, and of one that only may be.
const (
	shortestNamed     = 4
	shortestSuspected = 8
)

var (
	credentialName = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(token|key|secret|password|passwd|passphrase|credentials?|authorization|cookie|[_-]pwd|(^|[_-])(pass|pat|auth|sig|signature))$`)
	})
	suspectName = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)token|secret|password|credential|(api|access|private)[_-]?key|headers$`)
	})
	// tokenShape matches a well-known prefix, or a long run of letters and digits.
	tokenShape = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(sk[-_]|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|AKIA|AIza|eyJ)[\w.-]{12,}$|^[A-Za-z0-9]{32,}$`)
	})
	bearerToken = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)\b(bearer|basic|token) +([\w.~+/=-]+)`) })
)

func (c *credentials) add(value string, shortest int) {
	if value = strings.TrimSpace(value); len(value) >= shortest && !slices.Contains([]string{"true", "false", "none"}, value) {
		*c = append(*c, value)
	}
}

// inVariable notes what ${name} gave: it was kept out of the file for a reason. A path is exempt.
func (c *credentials) inVariable(name, value string) {
	c.inSetting(name, value)
	if !slices.Contains(inherited[:], name) && !isPath(value) {
		c.add(value, shortestSuspected)
	}
}

// inSetting notes the credentials in a variable, a header or an option.
func (c *credentials) inSetting(name, value string) {
	switch {
	case isPath(value):
	case credentialName().MatchString(name):
		c.add(value, shortestNamed)
	case suspectName().MatchString(name), tokenShape().MatchString(value):
		c.add(value, shortestSuspected)
	}
	for _, match := range bearerToken().FindAllStringSubmatch(value, -1) {
		c.add(match[2], shortestSuspected)
		if login, err := base64.StdEncoding.DecodeString(match[2]); err == nil && strings.EqualFold(match[1], "basic") {
			_, password, _ := strings.Cut(string(login), ":")
			c.add(password, shortestNamed)
		}
	}
	c.inURL(value)
}

func (c *credentials) inURL(text string) {
	address, err := url.Parse(text)
	if err != nil || address.Host == "" {
		return
	}
	if password, given := address.User.Password(); given {
		c.add(password, shortestNamed)
		c.add(base64.StdEncoding.EncodeToString([]byte(address.User.Username()+":"+password)), shortestSuspected)
	}
	for name, values := range address.Query() {
		for _, value := range values {
			c.inSetting(name, value)
		}
	}
}

// inArguments notes the credentials in "--token X", "--token=X" and "TOKEN=X".
func (c *credentials) inArguments(args []string) {
	option := ""
	for _, arg := range args {
		name, value, joined := strings.Cut(arg, "=")
		if joined {
			c.inSetting(name, value)
		}
		if !strings.HasPrefix(arg, "-") {
			c.inSetting(option, arg)
		}
		if option = ""; strings.HasPrefix(arg, "-") && !joined {
			option = arg
		}
	}
}

// isPath reports whether value names something in a folder that exists. The root does not
// count, since a key in base64 may start with a slash.
func isPath(value string) bool {
	if !filepath.IsAbs(value) {
		return false
	}
	if folder := filepath.Dir(value); folder != filepath.Dir(folder) {
		value = folder
	}
	_, err := os.Stat(value)
	return err == nil
}
