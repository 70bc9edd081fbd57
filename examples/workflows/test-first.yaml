# The top rung writes only a test, which must fail. The ladder then makes it pass, and may not change it.
- id: test
  goal: "Write a test for this task: {goal}"
  rung: top
  expect: fail
- id: fix
  goal: "{goal}"
  needs: [test]
