package compiler_test

import (
	"os"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ptcc-dev/ptcc/compiler"
)

func TestManualShowsRealOutput(t *testing.T) {
	page, err := os.ReadFile("../docs/preludes.md")
	require.NoError(t, err)
	samples := regexp.MustCompile("(?s)```\\w*\n(.*?)\n```").FindAllStringSubmatch(string(page), -1)
	require.Len(t, samples, 4)
	source, catalogFile, inventory, entry := samples[0][1], samples[1][1], samples[2][1], samples[3][1]

	catalog, err := compiler.ParseCatalog([]byte(catalogFile))
	require.NoError(t, err)
	a := compile(t, catalog, source)
	assert.Equal(t, inventory, a.Inventory)
	got, _ := a.Source("crm/get-user")
	assert.Equal(t, entry, got)
}
