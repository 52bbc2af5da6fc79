# For any model that has no profile of its own and is not built in.
method: rubric
answer_first: false
examples: false
extra_criteria: []
plans: false
patch: false
small: false
style:
  brief: false
  cites: true
  explains: true
  trusts_advice: true
  passages: 5
  more_passages: 10
  source_chars: 12000
  statements: 30
  requirements: 8
  draft_tokens: 300
  verdict_tokens: 110
  instruction_tokens: 220
