result:
  about: Asks for the result of a worked answer.
  placeholders: [question, response]
  needs_draft: true
  text: |-
    Question: {question}
    Answer: {response}

    What final result does this answer give? Copy that one number, and write nothing else.
rework:
  about: The system messages for working a problem again, one a line.
  text: |-
    Solve it step by step, one short line a step. End with the result.
    First note what is given and what is asked. Then calculate briefly, and end with the result.
    Solve it with short equations, and check that you used every fact. End with the result.
