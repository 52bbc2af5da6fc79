brief_writer:
  about: A small writer's system message.
  use: writing
  text: |-
    Answer briefly.
passages:
  about: Gives the writer the passages.
  placeholders: [passages, question]
  use: writing
  text: |-
    Use these passages from our documents, and state no figure that is not in them.

    {passages}

    {question}
  brief: |-
    Source:
    {passages}

    Using the source, answer this: {question}
schema:
  about: Asks the writer for JSON of a schema.
  placeholders: [question, schema]
  use: writing
  text: |-
    {question}

    Reply with JSON alone, with no code fence, that fits this schema: {schema}
lessons:
  about: Gives the writer the lessons.
  placeholders: [lessons, question]
  use: writing
  text: |-
    {question}

    Lessons from earlier questions; apply those that fit:
    {lessons}
write_close:
  about: Asks for the draft after the last tool.
  use: writing
  text: |-
    Call no more tools. Write your answer now.
edit:
  about: Asks the writer to revise its draft.
  placeholders: [question, critique]
  use: writing
  text: |-
    Critics found these problems in your answer:
    {critique}

    Revise the answer to fix them, and keep what is already right. Write in the language of the question. Reply with the whole revised answer alone, with no remarks on the changes.
  brief: |-
    Write the answer again with these changes:
    {critique}
    Reply with the new answer alone, as if it were your first.
second_answer:
  about: Asks the question again, after the critic's answer.
  placeholders: [question, response, critique]
  use: writing
  text: |-
    Notes, which may be wrong:
    {response}

    {question}

    Take all of this into account:
    {critique}

    Write in the language of the question, and reply with the answer alone.
  brief: |-
    {response}

    {question}

    Requirements:
    {critique}
redraft:
  about: Asks the writer for a fresh draft.
  placeholders: [question, critique]
  use: writing
  text: |-
    {question}

    Earlier attempts fell short. Write a fresh answer that takes all of this into account:
    {critique}

    Write in the language of the question, and reply with the answer alone.
  brief: |-
    {question}

    Requirements:
    {critique}
patch_add:
  about: Asks for a sentence with what the draft lacks.
  placeholders: [critique]
  use: writing
  text: |-
    Write one more sentence that goes on from there.
    {critique}
patch_sentence:
  about: Asks for one faulty sentence again.
  placeholders: [sentence, critique]
  use: writing
  text: |-
    Rewrite this text. {critique}

    {sentence}
patch_rest:
  about: Asks for the working from a wrong sum on.
  placeholders: [critique]
  use: writing
  text: |-
    Go on from there, and finish the answer.
    {critique}
answer_tags:
  about: Ends each request for a revision.
  use: writing
  text: |-
    Put the answer between <new_answer> and </new_answer>. Only that part is shown to the person who asked.
  brief: |-
    Put the answer between <new_answer> and </new_answer>.
