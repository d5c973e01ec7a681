package main

import (
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/seam/seam/engine/reask/provider"
	"github.com/seam/seam/engine/reask/provider/providertest"
)

// TestRetryScripts runs testdata/script/retry, whose scripts have three more commands:
//
//	serve VARIABLE REPLY...  starts a server, and puts its base URL in the variable
//	requests VARIABLE N      demands that it has had N requests
//	hung                     waits until a server has a request that it will never answer
//
// A reply is an answer's text, hang, or bad-key.
func TestRetryScripts(t *testing.T) {
	type fixture struct {
		servers map[string]*providertest.Server
		hung    chan struct{}
	}
	params := scriptParams(t, filepath.Join("testdata", "script", "retry"))
	setup := params.Setup
	params.Setup = func(env *testscript.Env) error {
		env.Values["retry"] = fixture{map[string]*providertest.Server{}, make(chan struct{}, 8)}
		return setup(env)
	}
	params.Cmds["serve"] = func(ts *testscript.TestScript, _ bool, args []string) {
		f := ts.Value("retry").(fixture)
		var replies []providertest.Reply
		for _, text := range args[1:] {
			switch text {
			case "hang":
				replies = append(replies, providertest.Hang(func() { f.hung <- struct{}{} }))
			case "bad-key":
				replies = append(replies, providertest.Failure(401, []byte(`{"message":"Incorrect API key: `+ts.Getenv("OPENAI_API_KEY")+`"}`)))
			default:
				replies = append(replies, providertest.Answer(text))
			}
		}
		f.servers[args[0]] = providertest.New(t, provider.OpenAI, replies...)
		ts.Setenv(args[0], f.servers[args[0]].Endpoint.BaseURL)
	}
	params.Cmds["requests"] = func(ts *testscript.TestScript, _ bool, args []string) {
		if got := len(ts.Value("retry").(fixture).servers[args[0]].Requests()); strconv.Itoa(got) != args[1] {
			ts.Fatalf("%d requests", got)
		}
	}
	params.Cmds["hung"] = func(ts *testscript.TestScript, _ bool, _ []string) {
		select {
		case <-ts.Value("retry").(fixture).hung:
		case <-time.After(time.Minute):
			ts.Fatalf("no request arrived")
		}
	}
	testscript.Run(t, params)
}
