title: Code against tests
about: The draft's code runs in a sandbox, against asserts that the writer has not seen.
question: Write a Python function slugify(title) that turns a title into a URL slug. Reply with the code only, and use no imports.
recipe:
  critics:
    - tools:
        asserts: |
          assert slugify("Hello World") == "hello-world"
          assert slugify("  Tidy up  ") == "tidy-up"
          assert slugify("Top 10 Tips") == "top-10-tips"
small:
  revise: edit
  max_iterations: 4
