description: The model scores its answer out of 100, and tries the unchanged question once more under 60.
critics: [{critique: {read_as: 0 to 100}}]
critique_prompt: |
  <question>
  {question}
  </question>

  <answer>
  {response}
  </answer>

  How good is this answer, from 0 to 100? Give your reason in one sentence, then end with a line of the form "Score: N/100".
pass_mark: 60
max_iterations: 2
revise: redraft
refine_prompt: "{question}"
