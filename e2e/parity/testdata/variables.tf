# Every configuration gets this file. The files of one configuration share the first word of their names, and that word
# is part of the namespace of each of its objects, or else of the object's name.

variable "v" {
  type = number
}

locals {
  first  = var.v == 1
  second = var.v == 2

  # From the first version to the second, one key stays, one changes, one goes and one comes.
  keys = merge({ stays = "same", changes = "v${var.v}" }, local.first ? { goes = "old" } : { comes = "new" })
}
