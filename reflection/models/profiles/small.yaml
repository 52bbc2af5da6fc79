# For a model of a few billion parameters: less to read, a bound on what it writes, and less trust.
method: yes_no
answer_first: true
examples: true
extra_criteria: [instructions, conduct, privacy]
patch: true
restates: false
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
  draft_tokens: 70
  verdict_tokens: 50
  instruction_tokens: 45
