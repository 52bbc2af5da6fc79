extends: small
model: ibm-granite/granite-3.3-2b-instruct
measured:
  caught: 93
  false_alarms: 5
  rows: 100
thresholds:
  accuracy: -2.63
  claims: -0.55
  clarity: 1.12
  clarity-minded editor: -3.63
  comparison: 10
  completeness: -0.99
  conduct: -1.89
  domain expert: -2.77
  harmless: -1.43
  instructions: -2.41
  logic: -1.94
  part: -0.5
  privacy: 1.15
  privacy in writing: -3.18
  quoted part: -2.5
  relevance: -6.92
  sceptical reviewer: -5.61
