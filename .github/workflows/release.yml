name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+*"]

permissions:
  contents: read

jobs:
  ci:
    uses: ./.github/workflows/ci.yml

  publish:
    needs: ci
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    permissions:
      contents: write
      packages: write
    env:
      VERSION: ${{ github.ref_name }}
      REPOSITORY_URL: ${{ github.server_url }}/${{ github.repository }}
      IMAGE_REPOSITORY: ${{ vars.IMAGE_REPOSITORY }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
          # Nothing that another run wrote goes into a release.
          cache: false
      - uses: mamba-org/setup-micromamba@v2
      - run: make dist image IMAGE_PLATFORMS="linux/amd64 linux/arm64"
      - name: Push the image
        if: env.IMAGE_REPOSITORY != ''
        env:
          USERNAME: ${{ secrets.REGISTRY_USERNAME || github.actor }}
          PASSWORD: ${{ secrets.REGISTRY_PASSWORD || github.token }}
        run: |
          go install github.com/google/go-containerregistry/cmd/crane@v0.22.1
          crane auth login "${IMAGE_REPOSITORY%%/*}" --username "$USERNAME" --password-stdin <<<"$PASSWORD"
          crane push dist/image "$IMAGE_REPOSITORY:$VERSION"
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          PRERELEASE: ${{ contains(github.ref_name, '-') }}
        working-directory: dist
        run: |
          mapfile -t files < <(awk '{ print $2 }' checksums.txt)
          gh release create "$VERSION" --verify-tag --draft --generate-notes --prerelease="$PRERELEASE" \
            checksums.txt "${files[@]}"
