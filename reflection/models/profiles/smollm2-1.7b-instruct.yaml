extends: small
model: HuggingFaceTB/SmolLM2-1.7B-Instruct
plans: false
measured:
  caught: 22
  false_alarms: 10
  rows: 28
