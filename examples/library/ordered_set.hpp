// An ordered set with access by rank: a treap.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <utility>

#include "slip.hpp"

class OrderedSet {
 public:
  int size() const { return size_of(root_); }

  bool insert(int key) {
    if (lower_bound(key) == key) return false;
    auto [below, rest] = split(std::move(root_), key);
    random_ = random_ * 6364136223846793005 + 1;
    auto node = std::make_unique<Node>(Node{key, random_ >> 32, 1, nullptr, nullptr});
    root_ = join(join(std::move(below), std::move(node)), std::move(rest));
    return true;
  }

  bool erase(int key) { return erase(root_, key); }

  std::optional<int> lower_bound(int key) const {
    std::optional<int> best;
    for (const Node* node = root_.get(); node != nullptr;) {
      if (node->key >= key) best = node->key;
      node = (node->key >= key ? node->left : node->right).get();
    }
    return best;
  }

  std::optional<int> at(int rank) const {
    const Node* node = root_.get();
    while (node != nullptr && rank != size_of(node->left)) {
      const bool right = rank > size_of(node->left);
      if (right) rank -= size_of(node->left) + 1;
      node = (right ? node->right : node->left).get();
    }
    return node != nullptr ? std::optional(node->key) : std::nullopt;
  }

 private:
  struct Node;
  using Tree = std::unique_ptr<Node>;
  struct Node {
    int key;
    std::uint64_t priority;
    int size;
    Tree left, right;
  };

  static int size_of(const Tree& tree) { return tree ? tree->size : 0; }

  static Tree resized(Tree tree) {
    tree->size = size_of(tree->left) + 1 + size_of(tree->right);
    return tree;
  }

  static std::pair<Tree, Tree> split(Tree tree, int key) {
    if (!tree) return {};
    const bool goes_below = tree->key < key;
    Tree& inner = goes_below ? tree->right : tree->left;
    auto [below, rest] = split(std::move(inner), key);
    inner = std::move(goes_below ? below : rest);
    (goes_below ? below : rest) = resized(std::move(tree));
    return {std::move(below), std::move(rest)};
  }

  static Tree join(Tree low, Tree high) {
    if (!low || !high) return std::move(low ? low : high);
    if (low->priority > high->priority) {
      low->right = join(std::move(low->right), std::move(high));
      return resized(std::move(low));
    }
    high->left = join(std::move(low), std::move(high->left));
    return resized(std::move(high));
  }

  static bool erase(Tree& tree, int key) {
    if (!tree) return false;
    if (tree->key == key) {
      tree = join(std::move(tree->left), std::move(tree->right));
      return true;
    }
    const bool erased = erase(key < tree->key ? tree->left : tree->right, key);
    if (erased && (slip != 1 || tree->left)) --tree->size;
    return erased;
  }

  Tree root_;
  std::uint64_t random_ = 1;
};
