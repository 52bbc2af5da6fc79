description: The built-in model's settings, for any other model of a few billion parameters.
critics: [critique]
brief: true
revise: edit
patch: true
yes_no: true
writer: {max_tokens: 1024}
critic: {max_tokens: 1024}
