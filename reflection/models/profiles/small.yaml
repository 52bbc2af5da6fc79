# For a model of a few billion parameters: less to read, a bound on what it writes, and less trust.
method: yes_no
answer_first: true
examples: true
extra_criteria: [instructions, conduct, privacy]
plans: true
patch: true
small: true
style:
  brief: true
  cites: false
  explains: false
  trusts_advice: false
  passages: 2
  more_passages: 1
  source_chars: 4000
  statements: 4
  requirements: 3
  draft_tokens: 130
  verdict_tokens: 50
  instruction_tokens: 45
