resource "helm_release" "cache" {
  name      = "cache"
  namespace = "default"
  chart     = "./chart"
  wait      = false
}
