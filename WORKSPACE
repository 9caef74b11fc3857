workspace(name = "weft")

load("//:deps.bzl", "weft_dependencies")

weft_dependencies()

load("//third_party:repositories.bzl", "development_repositories")

development_repositories()
