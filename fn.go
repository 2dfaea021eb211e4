package main

import (
	"context"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/syncwaves/function-sync-waves/internal/function"
)

// A Function renders Go templates into composed resources, and creates them in order.
type Function struct{ runner *function.Runner }

// RunFunction answers one call. Whatever goes wrong is a Fatal result, never
// an error, so that the XR's user sees it.
func (f Function) RunFunction(ctx context.Context, req *fnv1.RunFunctionRequest) (*fnv1.RunFunctionResponse, error) {
	return f.runner.Answer(ctx, req,
		function.ReadInput,      // What the step asks for, and its template's text.
		function.RenderTemplate, // Text, with where each stretch of it comes from.
		function.ReadDocuments,  // Resources, gates and the XR's status, complete or not.
		function.PlanRollout,    // What is emitted, held, kept and deleted.
		function.Respond,
	), nil
}
