# The top rung plans and the ladder builds. A person approves the plan, and then the outcome.
- id: plan
  ask: |
    Write a plan for this task: {goal}

    A smaller model will follow it, so name the files, each change and the tests to add. Keep it short.
  rung: top
  approve: true
- id: build
  goal: "{goal}"
  needs: [plan]
  approve: true
