package lisp_test

import (
	"context"
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ptcc-dev/ptcc/lisp"
)

const pricing = `(ns shop "Prices.")
(def rates "Tax rates." {:standard (* 0.125M 1.50M)})
(defn tax "The tax on an amount." {:signature "(net :float) -> :float"} [net] (* net (:standard rates)))`

func TestADecimalConstantKeepsItsDigitsWhoeverReadsItFirst(t *testing.T) {
	session := newSession(t, lisp.Config{Prelude: preludeOf(t, pricing)})
	assert.Equal(t, "[0.4M 0.37500M]", valueOf(t, session, `[(with-precision 1 (shop/tax 2M)) (shop/tax 2M)]`))
}

func TestAToolGetsTheExactDigitsOfADecimal(t *testing.T) {
	var got map[string]any
	session := newSession(t, lisp.Config{Tools: map[string]lisp.Tool{"pay": func(_ context.Context, args map[string]any) (any, error) {
		got = args
		return nil, nil
	}}})
	valueOf(t, session, `(tool/pay {:amount 12345678901234567890.10M :count 1e2M})`)
	assert.Equal(t, map[string]any{"amount": json.Number("12345678901234567890.10"), "count": json.Number("100")}, got)
}
