checklist:
  about: Derives the requirements from the question.
  placeholders: [question, most]
  text: |-
    <question>
    {question}
    </question>

    List what a good answer to this must do, as at most {most} short yes/no questions about the answer, where yes is good. Cover each thing that is asked for and each stated constraint, and add no wishes of your own. Write in the language of the question. Reply in JSON: {"requirements": ["..."]}
  brief: |-
    Task: {question}

    List up to {most} short yes/no questions that check whether an answer does what the task asks. Each starts with "Does the answer". Reply in JSON.
