package remote

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/gombat/gombat/internal/host/wire"
)

// Analyse has a worker run an analysis, and returns the result once it has passed check.
//
// A journal is slow, so a request that is not journaled is repeated with one only if the process
// crashes. If the second process survives, its result is returned beside the first one's crash.
func Analyse[Result any](ctx context.Context, w *Worker, kind wire.AnalysisKind, request any, journaled bool, check func(*Result) error) (*Result, *Crash, error) {
	encoded, err := json.Marshal(request)
	if err != nil {
		return nil, nil, err
	}
	r := wire.Request{Analysis: &wire.Analysis{Kind: kind, Request: encoded}, Journaled: journaled}
	reply, crash, err := w.Call(ctx, r)
	if crash != nil && !journaled {
		var second *Crash
		r.Journaled = true
		reply, second, err = w.Call(ctx, r)
		crash = cmp.Or(second, crash)
	}
	if reply == nil {
		return nil, crash, err
	}
	var result Result
	err = json.Unmarshal(*reply.Analysed, &result)
	if err == nil {
		err = check(&result)
	}
	if err != nil {
		return nil, nil, badReply(err)
	}
	return &result, crash, nil
}
