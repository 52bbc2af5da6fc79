format: 1
name: rich
critics:
- name: grounding
  observe: false
- name: checklist
  observe: false
  items:
  - Is it kind?
- name: tools
  observe: true
  asserts: assert f() == 1
- name: constitution
  observe: false
  principles:
  - name: fair
    text: The answer does not stereotype or demean any person or group.
- name: checks
  observe: false
  checks:
  - include:
    - days
max_iterations: 1
pass_mark: 75.0
budget:
  tokens: 9000
second_model: false
writer_prompt: |-
  Be kind.
  Be brief.
docs:
- shop
writer_passages: true
tool_turns: 4
writer_tools: false
lessons: true
review: all
review_sample: 0.1
