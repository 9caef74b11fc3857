exports_files(["on_lavapipe.sh"])
