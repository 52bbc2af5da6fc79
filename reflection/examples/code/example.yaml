place: 6
title: Code against tests
about: The function runs in a sandbox, against asserts that the writer has not seen.
question: >-
  Write a Python function initials(name) that returns the capital initials of a name, each followed by a full stop.
  Reply with the code only.
recipe:
  critics:
    - tools:
        asserts: |
          assert initials("Ada Lovelace") == "A.L."
          assert initials("grace brewster hopper") == "G.B.H."
          assert initials("") == ""
