// Package cluster groups the messages that a person repeats into categories.
//
// Start with [NewEmbedder] and [Build], then place texts with [Model.Join]. The
// method has three steps:
//
//  1. A text is reduced to its shape: its prose, without paths, identifiers, code
//     and pasted logs, so that how it asks counts and not what about (shape.go).
//  2. The shape becomes a vector: of its words and word pairs (embed.go), or from
//     a server on loopback (endpoint.go).
//  3. Spherical k-means finds the centres, with K taken from the number of crowded
//     neighbourhoods. Texts far from every centre are left out (kmeans.go).
//
// A model never changes: a text's category depends on that text alone, so
// categories keep their numbers as a history grows. The same texts in the same
// order build the same model. Most texts belong to no category, and thin data
// gives none at all.
package cluster
