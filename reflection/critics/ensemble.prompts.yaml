synthesis:
  about: Merges the panel's views.
  placeholders: [question, response, critique]
  text: |-
    <question>
    {question}
    </question>

    <answer>
    {response}
    </answer>

    A panel judged this answer:
    {critique}

    Merge the panel's views into a short numbered list of changes for the writer, the most important first. Where they disagree, say which view to follow. Write in the language of the question, and reply with the list alone.
  brief: |-
    Comments on an answer to "{question}":
    {critique}

    In one short sentence, say what the answer should say instead.
