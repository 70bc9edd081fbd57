# Each round tries one idea on the best files so far. The best result that passes the check is kept.
# Give the command that prints the number with --measure, or as `measure:` in your copy.
# A lower number is better, unless you add --maximize or `maximize: true`.
- id: explore
  goal: "{goal}"
  rounds: 3
