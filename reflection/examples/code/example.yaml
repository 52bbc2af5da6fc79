place: 6
title: Code against tests
about: The function forgets about spaces. It runs in a sandbox, against three asserts.
question: Write a Python function is_palindrome(text) that ignores letter case and spaces. Reply with the code only.
draft: |-
  ```python
  def is_palindrome(text):
      letters = text.lower()
      return letters == letters[::-1]
  ```
recipe:
  critics:
    - tools:
        asserts: |
          assert is_palindrome("Level") == True
          assert is_palindrome("Lemon") == False
          assert is_palindrome("Never odd or even") == True
  revise: redraft
