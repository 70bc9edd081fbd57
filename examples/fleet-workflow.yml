# Copy to .github/workflows/, and add the secrets AAC_TEAM_URL and ANTHROPIC_API_KEY. See docs/fleet.md.
name: Fix with an agent
on:
  workflow_dispatch:
    inputs:
      goal: { description: What to do, required: true }
permissions:
  contents: read
jobs:
  agent:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with: { node-version: 22 }
      - name: Install the project, the agent and aac
        env:
          AAC_SOURCE: ${{ vars.AAC_SOURCE }} # the git URL of aac, with #COMMIT
        run: |
          npm ci
          npm install -g @anthropic-ai/claude-code
          npm install -g --install-links "$AAC_SOURCE"
      - name: Join the team
        run: |
          mkdir -p "$RUNNER_TEMP/aac"
          echo "AAC_HOME=$RUNNER_TEMP/aac" >> "$GITHUB_ENV"
          echo 'team: { when_unreachable: refuse, share_experience: true }' > "$RUNNER_TEMP/aac/aac.yaml"
      - name: Work
        env:
          AAC_TEAM_URL: ${{ secrets.AAC_TEAM_URL }}
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          GOAL: ${{ inputs.goal }}
        run: aac run "$GOAL" --agent claude --models haiku,opus --verify "npm test" --max-cost 5 -- --permission-mode acceptEdits
      - name: Keep the patch
        run: git add -A && git diff --cached --binary > "$RUNNER_TEMP/result.patch"
      - uses: actions/upload-artifact@v4
        with: { name: result, path: "${{ runner.temp }}/result.patch" }
      - name: Upload what is left, and report
        if: always()
        env:
          AAC_TEAM_URL: ${{ secrets.AAC_TEAM_URL }}
        run: |
          aac team sync
          aac report --team --since 7d --format markdown >> "$GITHUB_STEP_SUMMARY"
