package main

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestEnginesAgree(t *testing.T) {
	b := new(bench)
	engines, err := newLineup(b, minRows)
	require.NoError(t, err)
	routes, err := newRoutes(workloadNames(), minRows)
	require.NoError(t, err)

	for _, name := range workloadNames() {
		t.Run(name, func(t *testing.T) {
			contenders, err := engines.contenders(name)
			require.NoError(t, err)
			require.Greater(t, len(contenders), 2, "a workload needs programs for the rivals")
			require.NoError(t, checkAgreement(append(contenders, routes.contenders(name)...)))
		})
	}
	t.Run(startupWorkload, func(t *testing.T) {
		require.NoError(t, checkAgreement(startupContenders(b)))
	})
}
