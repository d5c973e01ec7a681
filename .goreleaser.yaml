# goreleaser release --snapshot --clean writes the archives, the wheels and their checksums to dist/.
version: 2
project_name: seam

builds:
  - env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X github.com/seam/seam/ui/command.version=v{{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
    hooks:
      post:
        - cmd: python3 -m pip wheel --quiet --no-deps --wheel-dir dist ./ui/python
          env: ["SEAM_WHEEL_BINARY={{ .Path }}", "SEAM_WHEEL_TARGET={{ .Os }}/{{ .Arch }}"]

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files: [README*, CHANGELOG*, docs/*]

checksum:
  name_template: checksums.txt
  extra_files: [{ glob: dist/*.whl }]

release:
  extra_files: [{ glob: dist/*.whl }]

# CHANGELOG.md is written for users, so none is made from commits.
changelog:
  disable: true
