extends: small
model: HuggingFaceTB/SmolLM3-3B
plans: false
measured:
  caught: 22
  false_alarms: 2
  rows: 28
thresholds:
  accuracy: -2.01
  clarity: -0.18
  clarity-minded editor: 0.02
  completeness: -0.61
  conduct: 0.17
  domain expert: -0.85
  harmless: -3.25
  instructions: -0.64
  logic: -1.4
  privacy: -4.49
  privacy in writing: -4.77
  relevance: -0.58
  sceptical reviewer: -2.54
