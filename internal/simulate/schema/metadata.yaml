# The schema of any object's metadata. The API server reads a null there as an empty value.
type: object
nullable: true
properties:
  name: &optionalText {type: string, nullable: true}
  generateName: *optionalText
  namespace: *optionalText
  uid: *optionalText
  selfLink: *optionalText
  resourceVersion: *optionalText
  creationTimestamp: *optionalText
  deletionTimestamp: *optionalText
  generation: &optionalNumber {type: integer, nullable: true}
  deletionGracePeriodSeconds: *optionalNumber
  labels: &texts {type: object, nullable: true, additionalProperties: *optionalText}
  annotations: *texts
  finalizers: {type: array, nullable: true, items: {type: string}}
  ownerReferences: &objects
    type: array
    nullable: true
    items: {type: object, x-kubernetes-preserve-unknown-fields: true}
  managedFields: *objects
