description: Claims and figures are checked against your documents, and a judge looks for what is left out.
critics: [grounding, {aspects: {aspects: [completeness], pass_mark: 50}}]
