name: Set up
description: Gives a job in Debian's Rust image what the scripts in .ci need, and restores its caches

inputs:
  cache:
    description: The name of the job's own caches
    required: true

runs:
  using: composite
  steps:
    - uses: actions/setup-node@v4
      with:
        node-version: 22
    - uses: mamba-org/setup-micromamba@v2
      with:
        init-shell: none
    # The checkout belongs to the runner's user, and the container's is root.
    - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      shell: bash
    - uses: actions/cache@v4
      with:
        path: ${{ env.FUMEHOOD_TOOLS }}
        key: tools-${{ inputs.cache }}-${{ hashFiles('rust-toolchain.toml', '.ci/*') }}
        restore-keys: tools-${{ inputs.cache }}-
    - uses: Swatinem/rust-cache@v2
      with:
        key: ${{ inputs.cache }}
