# frozen_string_literal: true

module FlakewardAdapter
  # Names examples as rspec_junit_formatter does, and gives them ids. RSpec's own ids are positions,
  # which pass from one example to another when a file is edited.
  class Names
    BLANK = /\A\s*\z/.freeze
    NOT_XML = /[\x00-\x08\x0b\x0c\x0e-\x1f]/.freeze
    SPELLED = { "\0" => '\0', "\a" => '\a', "\b" => '\b', "\f" => '\f', "\v" => '\v', "\e" => '\e' }.freeze

    def initialize
      @ids = {}.compare_by_identity
      @counts = Hash.new { |counts, file| counts[file] = Hash.new(0) }
      @numbers = {}.compare_by_identity
      @places = {}.compare_by_identity
      @generated = {}
      @descriptions = {}
      @sources = {}
    end

    # @param example [RSpec::Core::Example]
    # @return [String] its description, and a number if it is not the first in its file to have that
    def id(example)
      # Filtered examples count too, so that a filter changes no id.
      groups_in(FlakewardAdapter.file(example.example_group)).each { |group| identify(group) } unless @ids.key?(example)
      identify(example.example_group) unless @ids.key?(example)
      @ids.fetch(example)
    end

    # @param example [RSpec::Core::Example]
    # @return [Integer] its place among the examples of its name, or 0 to leave that to flakeward
    def number(example)
      @numbers.fetch(example, 0)
    end

    # Numbers an example that has generated its description. It comes after those that were given that one,
    # and the order in which they ran does not matter.
    # @param example [RSpec::Core::Example]
    # @return [Array<RSpec::Core::Example>] those whose numbers this changed
    def renumber(example)
      return [] unless @places.key?(example)

      home = FlakewardAdapter.file(example.example_group)
      text = Text.utf8(example.full_description)
      same = (@generated[[home, text]] ||= []).push(example).uniq.sort_by(&@places)
      number_in_turn(same, home, text)
    end

    # @param example [RSpec::Core::Example]
    # @return [String]
    def name(example)
      name = Text.utf8(example.full_description)
      return id(example) if BLANK.match?(name)

      NOT_XML.match?(name) ? name.gsub(NOT_XML) { |code| SPELLED[code] || format('\x%02X', code.ord) } : name
    end

    private

    # @param examples [Array<RSpec::Core::Example>]
    # @param home [String] their file
    # @param text [String] the description that they generated
    # @return [Array<RSpec::Core::Example>] those whose numbers changed
    def number_in_turn(examples, home, text)
      last = @counts[home][text]
      examples.reject do |example|
        last = following(home, text, last)
        old = number(example)
        @numbers[example] = last
        old == last
      end
    end

    # @param group [Class]
    # @return [void]
    def identify(group)
      home = FlakewardAdapter.file(group)
      counts = @counts[home]
      group.examples.each do |example|
        next if @ids.key?(example)

        id = Text.utf8(example.full_description)
        id += undescribed(example) if example.metadata[:description].empty?
        @ids[example] = (counts[id] += 1) == 1 ? id : namesake(example, home, id)
      end
    end

    # @param example [RSpec::Core::Example]
    # @return [String] what its id has in place of a description
    def undescribed(example)
      @places[example] = @places.size
      @numbers[example] = 1
      source(example)
    end

    # @param example [RSpec::Core::Example]
    # @param home [String] its file
    # @param id [String] which an earlier example has
    # @return [String] its own id
    def namesake(example, home, id)
      number = @counts[home][id] = following(home, id, @counts[home][id] - 1)
      @numbers[example] ||= number
      "#{id} ##{number}"
    end

    # @param home [String] a file
    # @param text [String] a description
    # @param last [Integer] the last number that it has had
    # @return [Integer] the next with which it is no other example's description
    def following(home, text, last)
      return 1 if last.zero?

      taken = @descriptions[home] ||= groups_in(home).flat_map(&:examples).group_by(&:full_description)
      (last + 1).step.find { |number| !taken.key?("#{text} ##{number}") }
    end

    # @param home [String] a file
    # @return [Array<Class>]
    def groups_in(home)
      RSpec.world.example_groups.select { |group| FlakewardAdapter.file(group) == home }.flat_map(&:descendants)
    end

    # A generated description is known only after the run, so the code stands for it.
    # @param example [RSpec::Core::Example]
    # @return [String]
    def source(example)
      file, line = example.metadata.values_at(:absolute_file_path, :line_number)
      lines = @sources[file] ||= File.file?(file) ? Text.utf8(File.binread(file)).lines : []
      first, second = lines[line - 1, 2].to_a.map(&:strip)
      first.to_s.end_with?(' do', '{') ? "#{first} #{second}" : first.to_s
    end
  end
end
