description: An expert, a sceptic and an editor judge apart, and their views are merged.
critics: [ensemble]
