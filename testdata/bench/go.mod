module github.com/seam/seam/testdata/bench

go 1.26.8

require (
	github.com/RealAlexandreAI/json-repair v0.0.18
	github.com/creack/pty v1.1.24
	github.com/kaptinlin/jsonrepair v0.2.15
	github.com/santhosh-tekuri/jsonschema/v5 v5.3.1
	github.com/seam/seam v0.0.0
)

require github.com/go-json-experiment/json v1.27.2 // indirect

replace github.com/seam/seam => ../..
