# goreleaser release --snapshot --clean writes the archives and their checksums to dist/.
version: 2
project_name: seam

builds:
  - env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X github.com/seam/seam/ui/command.version=v{{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files: [README*, CHANGELOG*, docs/*]

checksum:
  name_template: checksums.txt

# CHANGELOG.md is written for users, so none is made from commits.
changelog:
  disable: true
