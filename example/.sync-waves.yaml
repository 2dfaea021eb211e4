# yaml-language-server: $schema=../schemas/settings.json

# This example needs function-patch-and-transform. Its README says how to check it with that.
exclude: /other-function
