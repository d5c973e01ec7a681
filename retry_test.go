package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"

	"github.com/seam/seam/engine/reask/provider"
	"github.com/seam/seam/engine/reask/provider/providertest"
)

// TestRetryScripts runs testdata/script/retry, whose scripts have more commands:
//
//	serve VARIABLE REPLY...     starts a server, and puts its base URL in the variable
//	requests VARIABLE N         demands that it has had N requests
//	sent VARIABLE               prints the bodies of those requests
//	hung                        waits until a server has a request that it will never answer
//	results BATCH FILE ANSWER   writes the provider's results for a batch, last first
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
	params.Cmds["sent"] = func(ts *testscript.TestScript, _ bool, args []string) {
		for _, request := range ts.Value("retry").(fixture).servers[args[0]].Requests() {
			fmt.Fprintln(ts.Stdout(), request.Body)
		}
	}
	params.Cmds["results"] = func(ts *testscript.TestScript, _ bool, args []string) {
		batch := ts.ReadFile(args[0])
		ids := gjson.Get(batch, "requests.#.custom_id")
		form := `{"custom_id":%q,"result":{"type":"succeeded","message":{"type":"message","role":"assistant","model":"second","content":[{"type":"text","text":%q}],"stop_reason":"end_turn"}}}`
		if !ids.Exists() {
			ids = gjson.Get(batch, "..#.custom_id")
			form = `{"id":"batch_req_1","custom_id":%q,"response":{"status_code":200,"body":{"object":"chat.completion","model":"second","choices":[{"message":{"content":%q},"finish_reason":"stop"}]}},"error":null}`
		}
		var lines []byte
		for _, id := range slices.Backward(ids.Array()) {
			lines = fmt.Appendf(lines, form+"\n", id.Str, args[2])
		}
		ts.Check(os.WriteFile(ts.MkAbs(args[1]), lines, 0o600))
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
