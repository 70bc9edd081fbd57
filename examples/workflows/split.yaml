# The top rung proposes stages and the ladder works through them. Your check then judges the whole.
- id: split
  goal: "{goal}"
  split: true
