description: The built-in model's settings, for any other model of a few billion parameters.
critics: [critique]
brief: true
revise: edit
patch: true
yes_no: true
answer_first: true
narrow_questions: true
writer: {max_tokens: 1024}
critic: {max_tokens: 1024}
