version: 1
model: alarm
failure: the process ended with exit status 3; os.Exit and log.Fatal leave no stack
steps:
  - do: set
    with: {hour: 25}
