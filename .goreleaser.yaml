# "goreleaser release --snapshot --clean" writes the archives to dist/.
version: 2
project_name: waystone

builds:
  - main: ./cmd/waystone
    env: [CGO_ENABLED=0]
    flags: [-trimpath, -buildvcs=true] # which records the tag as the version
    ldflags: [-s -w]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    ignore:
      - {goos: windows, goarch: arm64} # there is no PostgreSQL to download for it
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - id: server
    formats: [tar.gz]
    format_overrides:
      - {goos: windows, formats: [zip]}
    wrap_in_directory: true
    # The binary needs none of these. They are what the manual has a user copy or run.
    files:
      - README.md
      - CHANGELOG.md
      - LICENSE
      - NOTICES.md
      - docs/*.{md,png,svg}
      - docs/images
      - content/*.toml
      - content/levels
      - content/scripts
      - client/{main.gd,main.gd.uid,main.tscn,project.godot}
      - client/addons
      - client/example
      - client/game
      - client/levels
      - client/probe
      - deploy/waystone.service
      - deploy/monitoring

  # Unpacks into a Godot project as addons/waystone.
  - id: addon
    meta: true
    formats: [zip]
    name_template: "waystone-addon_{{ .Version }}"
    files:
      - {src: client/addons/waystone, dst: addons/waystone}
      - {src: LICENSE, dst: addons/waystone/LICENSE}

checksum:
  name_template: checksums.txt

changelog:
  use: git

release:
  disable: true
